// Says in words that the connection is lost.

const banner = document.getElementById("connection");
let isMoveUnsent = false;

export function showLost() {
  banner.textContent = banner.dataset.lost;
}

export function showConnected() {
  if (!isMoveUnsent) banner.textContent = "";
}

// This stays until the move has arrived, even if the stream is well.
export function showMoveUnsent(reason) {
  isMoveUnsent = true;
  banner.textContent = reason ?? banner.dataset.lost;
}

export function showMoveSent() {
  isMoveUnsent = false;
  showConnected();
}
