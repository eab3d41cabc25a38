// The first page's further options: themes, mentions, and an earlier export as the codebook.

import { call, form } from "./api.js";
import { $ } from "./dom.js";

/** The options for a new job. */
export async function chosenOptions() {
  const ticked = [...$("findings").querySelectorAll(":checked")].map(({ name }) => [name, true]);
  const [file] = $("codebook").files;
  if (!file && $("only-seeds").checked) throw new Error("Choose a codebook to keep to.");
  const codebook = await (file && call("POST", "v1/codebooks", form({ file })))?.catch((error) => {
    throw Object.assign(error, { message: `The codebook cannot be used. ${error.message}` });
  });
  return { ...Object.fromEntries(ticked), ...codebook };
}
