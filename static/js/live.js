// A live screen: a phone, the projector or the console.
import "./sheet/years.js";
import "./sheet/choices.js";
import "./live/moves.js";
import "./live/stream.js";
