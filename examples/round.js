// One round in a browser. Paste this into the console on the service's own page, then: await playRound()
//
// `follow` is all that a player's page needs, and works from any origin in IDEASTACK_ORIGINS.
// Making a job and adding answers are the game server's part: a page of another origin may not do them.

function follow(jobUrl, onDraft) {
  return new Promise((resolve, reject) => {
    const events = new EventSource(`${jobUrl}/events`); // It reconnects by itself, and misses nothing.
    events.onmessage = ({ data }) => {
      const job = JSON.parse(data);
      if (job.status === "done" || job.status === "failed") {
        events.close();
        job.error ? reject(new Error(job.error.detail)) : resolve(job.result);
      } else if (job.result) {
        onDraft(job.result);
      }
    };
    events.onerror = () => events.readyState === EventSource.CLOSED && reject(new Error("The job cannot be read"));
  });
}

async function post(url, body) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  const content = await reply.json();
  if (!reply.ok) throw new Error(content.detail);
  return content;
}

async function playRound(seconds = 5) {
  const answers = ["go hiking", "eat pizza", "a long hike", "pizza", "go swimming", "swim", "learn to juggle"];
  const { id } = await post("/v1/jobs", { prompt: "What should we do on our day out?", closes_in: seconds });
  const job = `/v1/jobs/${id}`;
  const players = answers.map(async (text, player) => {
    await new Promise((resolve) => setTimeout(resolve, Math.random() * seconds * 900));
    await post(`${job}/items`, { items: [{ id: `player-${player}`, text }] });
  });
  await Promise.all(players);
  const result = await follow(job, (draft) => console.log(`${draft.groups.length} groups so far`));
  console.table(result.groups.map((group) => [group.name, group.items.map((item) => item.text).join(", ")]));
  return result;
}
