// The teacher's pages.
import "./page/controls.js";
import "./desk/unsaved.js";
import "./desk/kept-forms.js";
import "./desk/copying.js";
import "./desk/downloads.js";
import "./desk/open-folds.js";
