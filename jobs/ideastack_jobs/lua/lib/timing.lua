-- Every estimate, wait and time-out of the scheduler. These functions read no key and no clock.
-- Times are milliseconds, and so is work: on one core, with the default encoder.

local timing = {
  STEP_WORK = 500, -- The longest that a step may keep a live worker from a deadline; also a chunk of encoding.
  CLOSING_WORK = 25, -- What a room of 100 takes at its deadline.
  LONGEST_SLEEP = 1000, -- Of a clock, which finds any later entry without being woken.
  RESEND = 1000, -- A queue with steps but no message has lost one after this long.
  SILENT = 4000, -- A worker that has not reported for so long is gone.
  VECTORS_LIFE = 15 * 60 * 1000,
  LENDING = 60 * 1000, -- For so long after a room has had a text, its owner's other rooms find the vector there.
  JOINT_WORK = 120, -- Of small chunks that one worker takes as a batch.
  REWRITE_EVERY = 90 * 1000, -- Erased text is off the disk within this and the time of one rewrite.
  -- Leaky buckets: how many at once, and the time for each further one. A whole school may share an address.
  LIMITS = {
    guesses = {60, 2000}, -- At codes, from one address. One in 480 million is right for each room.
    joins = {600, 250}, -- Of one room, from one address.
    sends = {30, 500}, -- A player's ideas and ballots.
  },
}

local LIVE_BACKLOG = 3000 -- Of encoding: about 2,000 answers, or the longest single one. More is an import.
local BATCH_WORK = 60 -- A run costs 5 ms for even one answer, so a batch this large has nothing to gain by waiting.
local LONGEST_BATCH_WINDOW = 2500
local SLOWEST = 4 -- Work is estimated for a processor with VNNI. One without takes up to so many times as long.
local BEAT = 250 -- Of the batches of rooms that end together.
local LAST_MOMENT = 30 -- Batches aim to be encoded so long before the deadline.
local NEIGHBOURS = 24 -- As in late_answers.py.
local GRACE, LONGEST_GRACE = 5, 300 -- For each room that ends with another: what the API takes for its last answers.
local FIRST_DRAFT_WAIT, DRAFT_EVERY = 300, 2000
local STARVED = 2000 -- After waiting so long, an owner's work takes turns with other owners' deadlines.
local LEASE = 6000
local CODE_LIFE = 12 * 3600 * 1000
local RETRY_FOR, LONGEST_RETRY_WAIT = 3600 * 1000, 300 * 1000

-- Priorities, the first first.
local DEADLINE, CHANGE, NEW, DRAFT = 0, 1, 2, 3

-- From 300 short answers and 300 sentences.
function timing.encoding_work(texts, bytes)
  return math.ceil(0.5 * texts + 0.07 * bytes)
end

-- Whether the groups stand, and all that is left to do is to place late answers.
function timing.only_places(job)
  return job.final and job.result_epoch == job.epoch
end

-- From each live method, on 300 to 2,000 texts and on 200 long ones. Late answers are grouped with their neighbours.
function timing.grouping_work(job)
  local all = job.count / 8 + job.bytes / 10000
  if timing.only_places(job) then
    local share = math.min(1, NEIGHBOURS * (job.work - job.covered_work) / math.max(1, job.work))
    all = job.count / 1000 + share * (all + (job.cold and job.work or 0))
  end
  return math.ceil(5 + all) + job.options_work
end

function timing.encoding_queue(job, unencoded)
  return (unencoded > LIVE_BACKLOG or job.options_work > timing.STEP_WORK) and 'bulk' or 'live'
end

function timing.grouping_queue(job, step)
  local waits_for_chat = job.asks_chat and step == 'group' and not timing.only_places(job)
  return (job.slow or waits_for_chat or timing.grouping_work(job) > timing.STEP_WORK) and 'bulk' or 'live'
end

-- Whether a grouping step may encode the rest itself, which saves a turn in the queue.
function timing.groups_at_once(job, unencoded)
  return job.slow or unencoded <= math.max(BATCH_WORK, timing.STEP_WORK - timing.grouping_work(job))
end

-- A step's priority, and the time that orders it among its owner's others of that priority.
function timing.rank(job, step, since)
  if step == 'draft' and not job.closed then return DRAFT, since end
  if job.awaited and step ~= 'deliver' then return DEADLINE, job.deadline end
  return job.final and CHANGE or NEW, since
end

-- Owners take turns among the steps of the best priority.
function timing.turn_priority(priority, waiting_since, now)
  return (priority < DRAFT and now - waiting_since > STARVED) and DEADLINE or priority
end

-- When to encode an open job's new answers. The batch window shrinks as the deadline nears, so that little is left
-- when it comes. Each of the `rooms` that end at about the same time has to be ready that much sooner, and
-- they keep to a common beat, so that a worker finds several rooms' answers to encode as one batch.
function timing.batch_time(job, unencoded, rooms)
  if unencoded >= BATCH_WORK then return job.batch_since end
  local slack = job.deadline - job.batch_since - SLOWEST * unencoded - LAST_MOMENT - timing.CLOSING_WORK * (rooms - 1)
  local at = job.batch_since + math.min(slack * 2 / 3, LONGEST_BATCH_WINDOW)
  return rooms > 1 and at + (job.deadline - at) % BEAT - BEAT or at
end

-- A room with time to spare leaves the cores to those that are `closing`, for a while. Gives when to go on or ask again.
function timing.yielding_time(job, unencoded, closing, now)
  local has_time = job.deadline - now > 2 * timing.STEP_WORK + 2 * SLOWEST * unencoded
  return (closing > 0 and has_time and now - job.batch_since < 2 * LONGEST_BATCH_WINDOW) and now + 2 * LAST_MOMENT or now
end

-- When many rooms end together, answers that were sent in time are still waiting for the API at the deadline.
function timing.closing_time(job, rooms)
  return job.deadline + math.min(GRACE * math.max(0, rooms - 1), LONGEST_GRACE)
end

function timing.together_with(deadline)
  return deadline - LAST_MOMENT, deadline + LAST_MOMENT
end

-- The deadlines that count as the same time as this one.
function timing.around(deadline)
  return deadline - timing.STEP_WORK, deadline + timing.STEP_WORK
end

-- The deadlines that a step of this much work would hold up if it started now: just passed, or about to come.
function timing.in_the_way_of(work, now)
  return now - timing.STEP_WORK, now + SLOWEST * work + 5 * LAST_MOMENT
end

-- The earliest time for the next draft, given the work of the last one if it was made. With many other open rooms for
-- each worker process, drafts come more seldom, so that they take a small share of it.
function timing.draft_time(now, work, others)
  return now + (work and math.max(DRAFT_EVERY, work * math.ceil(10 + 25 * others)) or FIRST_DRAFT_WAIT)
end

-- A library call on a large job may hold Python's lock, and with it the renewals, for seconds.
function timing.lease(job, name, queue)
  return LEASE + ((queue == 'bulk' and (name == 'group' or name == 'draft')) and math.min(job.count, 20000) or 0)
end

-- Workers ask several times a second whether their step is still wanted. Only some of that is worth a write.
function timing.needs_renewal(lease, ends, now)
  return ends - now < lease - LEASE / 3
end

-- When to try a webhook again; nil to give up.
function timing.retry_time(hook, now)
  return now - hook.since < RETRY_FOR and now + math.min(1000 * 2 ^ hook.tries, LONGEST_RETRY_WAIT) or nil
end

-- Until when a receiver that sent Retry-After is left alone.
function timing.pause_end(seconds, now)
  return now + math.min(1000 * seconds, RETRY_FOR)
end

-- When a bucket will be empty if it takes one more; nil if it is full.
function timing.bucket_empties(limit, empties, now)
  local burst, each = unpack(limit)
  empties = math.max(empties or now, now) + each
  return empties - now <= burst * each and empties or nil
end

function timing.code_end(job, now)
  return math.max(now, job.deadline or 0) + CODE_LIFE
end
