// The page's words, in the browser's language. Only that language is downloaded.

const LANGUAGES = ["en", "es", "pt", "de", "fr", "nl", "nb"];
const RETRY_MS = 1000;

const tags = navigator.languages.map((tag) =>
  tag
    .toLowerCase()
    .split("-")[0]
    .replace(/^n[no]$/, "nb"),
);
const language = tags.find((tag) => LANGUAGES.includes(tag)) ?? "en";
const plurals = new Intl.PluralRules(language);
let words;

/** With a number, which goes in the place of "#" and chooses the plural. */
export function say(key, number) {
  // Portuguese rules make 0 singular, but people say "0 pontos".
  const form = number === 0 && language === "pt" ? "other" : plurals.select(number);
  const text = words[key][form] ?? words[key].other ?? words[key];
  return number === undefined ? text : text.replace("#", number.toLocaleString(language));
}

/** Loads the words, and puts them into the elements that name one. */
export async function translate() {
  const url = new URL(`words/${language}.json`, import.meta.url);
  const load = async () => (await fetch(url)).json();
  while (!(words = await load().catch(() => null))) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  document.documentElement.lang = language;
  for (const each of document.querySelectorAll("[data-say]")) each.textContent = say(each.dataset.say);
  for (const each of document.querySelectorAll("[data-label]")) {
    for (const name of ["aria-label", ...(each.matches("input") ? ["placeholder"] : [])])
      each.setAttribute(name, say(each.dataset.label));
  }
}
