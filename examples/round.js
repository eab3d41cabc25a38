// One round in a browser. Paste this into the console on the service's own page, then: await playRound()
//
// `follow` and `listen` are all that a player's page needs, and work from any origin in IDEASTACK_ORIGINS.
// Making a job and adding answers are the game server's part: a page of another origin may not do them.

async function follow(jobUrl, onDraft) {
  for (;;) {
    const job = await listen(jobUrl, onDraft);
    if (job?.error) throw new Error(job.error.detail);
    if (job) return job.result;
    // An EventSource does not say why it gave up, so ask. Only the service's own 404 means that the job is gone.
    const reply = await fetch(jobUrl).catch(() => null);
    if (reply?.status === 404 && reply.headers.get("Content-Type")?.startsWith("application/problem+json")) {
      throw new Error("There is no such job");
    }
    await new Promise((resolve) => setTimeout(resolve, 1000 + Math.random() * 1000)); // Not the whole room at once.
  }
}

// The job once it is done or failed, or null if the browser gives up. It reconnects by itself when a stream ends,
// and misses nothing, but stops for good at any reply but 200, such as a proxy's 502.
function listen(jobUrl, onDraft) {
  return new Promise((resolve) => {
    const events = new EventSource(`${jobUrl}/events`);
    events.onmessage = ({ data }) => {
      const job = JSON.parse(data);
      if (job.status === "done" || job.status === "failed") {
        events.close();
        resolve(job);
      } else if (job.result) {
        onDraft(job.result);
      }
    };
    events.onerror = () => events.readyState === EventSource.CLOSED && resolve(null);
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
