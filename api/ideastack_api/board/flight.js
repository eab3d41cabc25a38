// Lets cards fly from where they were to where they are.

const FLIGHT = { duration: 550, easing: "cubic-bezier(0.2, 0.8, 0.2, 1)" };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export function withFlight(board, redraw) {
  if (stillness.matches) return redraw();
  const cards = () => [...board.querySelectorAll(".card")];
  const before = new Map(cards().map((card) => [card.dataset.key, card.getBoundingClientRect()]));
  redraw();
  for (const flight of board.getAnimations({ subtree: true })) flight.cancel();
  for (const [card, now] of cards().map((card) => [card, card.getBoundingClientRect()])) {
    const was = before.get(card.dataset.key);
    if (!was) card.animate({ scale: [0.6, 1], opacity: [0, 1] }, FLIGHT);
    else if (Math.hypot(was.x - now.x, was.y - now.y) > 1) {
      card.animate({ translate: [`${was.x - now.x}px ${was.y - now.y}px`, "0 0"] }, FLIGHT);
    }
  }
}

/** Does something with a card as if it had landed. */
export function atLanding(card, action) {
  const flights = card.getAnimations();
  for (const flight of flights) flight.finish();
  action();
  for (const flight of flights) flight.play();
}
