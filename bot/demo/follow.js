// Scrolls to each new message. SimCord's page stops doing so whenever the layout shifts under it, as it does
// after a command from the list, an edit further up, a picture, or the fiftieth message.
const SETTLING_MS = 1500;
const log = document.querySelector("[role=log]");
const messages = log.lastElementChild;
let followUntil = 0;

function follow() {
  if (performance.now() < followUntil) log.scrollTop = log.scrollHeight;
}

new MutationObserver((changes) => {
  if (changes.some((change) => [...change.addedNodes].includes(messages.lastElementChild))) {
    followUntil = performance.now() + SETTLING_MS;
    follow();
  }
}).observe(messages, { childList: true });
new ResizeObserver(follow).observe(messages);
log.addEventListener("scroll", follow);
for (const byHand of ["wheel", "touchmove", "pointerdown"]) {
  addEventListener(byHand, () => { followUntil = 0; });
}
