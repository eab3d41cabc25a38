// What outlasts a reload. It ends with the tab, because a classroom's computer is shared.

export const recall = (name) => JSON.parse(sessionStorage.getItem(`ideastack.${name}`));

export function remember(name, value) {
  sessionStorage.removeItem(`ideastack.${name}`);
  try {
    if (value != null) sessionStorage.setItem(`ideastack.${name}`, JSON.stringify(value));
  } catch {
    // The storage is full. Everything here can be asked for again, or done without.
  }
}
