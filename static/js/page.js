// What every page does.
import "./page/requests.js";
import "./page/double-click.js";
import "./page/panels.js";
