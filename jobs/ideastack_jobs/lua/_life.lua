-- A job's life. Each script opens the job, changes its facts, and commits; `commit` works out what has to happen next.

-- Work is in milliseconds of one core, with the default encoder.
local LIVE_WORK = 1600 -- The longest step that a live worker takes: about 1,200 new answers.
local LARGE_WORK, LARGE_COUNT = 5000, 2000 -- Past either, all of a job's steps are bulk.
local CHUNK_WORK = 1000
local CLOSING_WORK = 25 -- What a room of 100 takes at its deadline.
local BATCH_WORK = 60 -- A run costs 5 ms for even one answer, so a batch this large has nothing to gain by waiting.
local MAX_BATCH_WAIT = 2500
local LAST_MOMENT = 30 -- Batches aim to be encoded by then. After it, steps for a few answers do not queue up,
local TOO_LATE = 6 -- and after this the final encodes them sooner than a step of their own would.
local HUSH = 60 -- Around a deadline, other rooms put off what can wait, and leave the cores to its result.
local FIRST_DRAFT_WAIT, DRAFT_EVERY = 300, 2000
local VECTORS_LIFE = 15 * 60 * 1000

local function is_large(job)
  return job.slow or job.work > LARGE_WORK or job.count > LARGE_COUNT
end

local function grouping_work(job)
  return 5 + job.count / 8 + job.unsent
end

local function queue_for(job, work)
  return (is_large(job) or work > LIVE_WORK) and 'bulk' or 'live'
end

local function is_settled(job)
  return job.status == 'done' or job.status == 'failed'
end

local function is_up_to_date(job)
  return job.final and job.result_epoch == job.epoch and job.covered >= job.last_add
end

-- A visible change. Listeners are told of `news`.
local function bump(job, news)
  job.changed, job.news = true, job.news or news
end

local function start_afresh(job)
  job.epoch, job.basis, job.failed = job.epoch + 1, job.length, false
  redis.call('HDEL', key(job, 'content'), 'error')
  bump(job, true)
end

local function fail(job, problem)
  job.failed = true
  redis.call('HSET', key(job, 'content'), 'error', problem)
  drop_steps(job, 'deliver')
end

local function erase(job)
  drop_steps(job)
  redis.call('UNLINK', key(job))
  for _, part in ipairs(PARTS) do redis.call('UNLINK', key(job, part)) end
  if job.request then redis.call('DEL', PREFIX .. 'request:' .. job.request) end
  redis.call('ZREM', DUE, job.id)
  redis.call('ZREM', DEADLINES, job.id)
  redis.call('SREM', BACKLOG, job.id)
  announce(job, 'deleted')
end

local function close_if_due(job)
  if job.closed or now < job.deadline then return end
  job.closed, job.basis, job.awaited = true, job.length, true
  redis.call('ZREM', DEADLINES, job.id)
  redis.call('SET', PREFIX .. 'closed', now)
end

-- When the hush around a deadline ends; 0 if there is none now.
local function hush_end()
  local coming = redis.call('ZRANGE', DEADLINES, now, now + HUSH, 'BYSCORE', 'LIMIT', 0, 1, 'WITHSCORES')[2]
  local ends = tonumber(coming or redis.call('GET', PREFIX .. 'closed') or 0) + HUSH
  return ends > now and ends or 0
end

-- Hand the log's tail to encode steps.
local function cut_chunks(job)
  local entries = job.length - job.handed
  local chunks = math.min(entries, math.ceil(job.unsent / CHUNK_WORK))
  local queue = queue_for(job, job.unsent)
  for chunk = 1, job.slow and 0 or chunks do
    local from = job.handed + math.floor(entries * (chunk - 1) / chunks)
    local name = 'encode:' .. from .. ':' .. job.handed + math.floor(entries * chunk / chunks)
    if not get_step(job, name) then job.chunks = job.chunks + 1 end
    need(job, name, queue, queue == 'live' and URGENT or NORMAL, job.unsent / chunks)
    job.waiting = queue == 'live' and name or nil
  end
  job.handed, job.unsent = job.length, 0
end

-- The work of closing the other rooms that end at about the same time. Each has to start that much sooner.
local function crowd_work(deadline)
  return CLOSING_WORK * (redis.call('ZCOUNT', DEADLINES, deadline - 500, deadline + 500) - 1)
end

-- Batches shrink as the deadline nears, so that little is left when it comes.
local function batch_time(job)
  if job.unsent >= BATCH_WORK then return now end
  local left = job.deadline - now
  if left < (job.chunks > 0 and LAST_MOMENT or TOO_LATE) and job.unsent < LAST_MOMENT / 2 then return job.deadline end
  local slack = job.deadline - job.unsent_since - 2 * job.unsent - LAST_MOMENT - crowd_work(job.deadline)
  return job.unsent_since + math.min(slack * 2 / 3, MAX_BATCH_WAIT)
end

local function plan_open(job, reached)
  -- While workers are busy, the batch that waits for one grows instead: small runs would only make them busier.
  local grows = job.waiting and job.unsent < CHUNK_WORK
  if job.unsent > 0 and not grows and reached(batch_time(job)) then
    local can_wait = job.deadline - now > MAX_BATCH_WAIT + 2 * job.unsent and now - job.unsent_since < 2 * MAX_BATCH_WAIT
    if not can_wait or reached(hush_end()) then cut_chunks(job) end
  end
  local stale = job.length > 0 and (job.covered < job.length or job.result_epoch ~= job.epoch)
  if stale and job.chunks == 0 and reached(job.draft_at) and reached(hush_end()) then
    need(job, 'draft', queue_for(job, grouping_work(job)), IDLE, grouping_work(job))
  end
end

local function plan_closed(job)
  if not job.final and job.covered == job.basis and job.result_epoch == job.epoch then
    job.final = true -- The draft covers every item that was on time.
    bump(job, true)
  end
  if is_up_to_date(job) then return end
  if job.unsent > LIVE_WORK then cut_chunks(job) end
  local batch = job.waiting and get_step(job, job.waiting)
  if batch and batch.work + job.unsent <= LIVE_WORK then -- One turn in the queue, not two: the final encodes it.
    drop_step(job, job.waiting, batch)
    job.handed, job.unsent = math.min(job.handed, job.waiting:match('%d+')), job.unsent + batch.work
    job.chunks, job.waiting = job.chunks - 1, nil
  end
  if job.chunks == 0 then
    local work = grouping_work(job)
    local queue = is_large(job) and 'bulk' or 'live'
    need(job, 'group', queue, (job.deadline or job.final) and URGENT or NORMAL, work)
  end
end

local function set_status(job, status)
  if status == job.status then return end
  job.status = status
  bump(job, true)
  redis.call((status == 'queued' or status == 'running') and 'SADD' or 'SREM', BACKLOG, job.id)
  if not is_settled(job) then
    redis.call('PERSIST', key(job, 'vectors'))
    return
  end
  redis.call('PEXPIRE', key(job, 'vectors'), VECTORS_LIFE)
  job.started = false
  if job.chunks == 0 then job.chunks_done = 0 end
  count('jobs ' .. status)
  if job.webhook then
    job.webhook, job.hook = 'pending', {version = job.version + 1, since = now, at = now, tries = 0}
  end
end

local function commit(job)
  local wake = math.huge
  local function reached(at)
    if at > now then wake = math.min(wake, math.ceil(at)) end
    return at <= now
  end
  close_if_due(job)
  if not job.closed then reached(job.deadline) end
  if job.failed then
    set_status(job, 'failed')
  elseif not job.closed then
    plan_open(job, reached)
    set_status(job, 'open')
  else
    plan_closed(job)
    set_status(job, is_up_to_date(job) and 'done' or job.started and 'running' or 'queued')
  end
  if job.final and job.awaited then
    observe('deadline_to_result', 'all', now - job.deadline)
    job.awaited = nil
  end
  if job.hook and reached(job.hook.at) then need(job, 'deliver', 'deliver', URGENT, 0) end
  if job.changed then
    job.version = job.version + 1
    job.expires = math.max(now, job.deadline or 0) + job.retention
    if job.news then announce(job, job.status) end
    job.changed, job.news = nil, nil
  end
  -- Retention runs out only for a job that nobody is still waiting on.
  if is_settled(job) and not job.hook then wake = math.min(wake, job.expires) end
  if wake == math.huge then
    redis.call('ZREM', DUE, job.id)
  elseif tonumber(redis.call('ZSCORE', DUE, job.id)) ~= wake then
    schedule(job.id, wake)
  end
  redis.call('SET', key(job), cjson.encode(job))
end

-- The job that ARGV[1] names, closed if its deadline has passed; nil if it is missing or another owner's.
local function open_job(id)
  local job = load(id or ARGV[1])
  if not job or (args.owner and job.owner ~= '' and job.owner ~= args.owner) then return nil end
  if not job.closed and now >= job.deadline then commit(job) end
  return job
end

local function reply(job, ...)
  return {'ok', cjson.encode(job), unpack(redis.call('HMGET', key(job, 'content'), 'prompt', 'options', 'error', ...))}
end

local function set_deadline(job)
  job.deadline = args.deadline or now + args.closes_in
  redis.call('ZADD', DEADLINES, job.deadline, job.id)
end

-- 'ok' if this request was carried out before, 'reused' if its key came with another body.
local function replayed(job)
  local body = args.request and redis.call('HGET', key(job, 'requests'), args.request)
  return body and (body == args.body and 'ok' or 'reused')
end

local function remember_request(job)
  if args.request then redis.call('HSET', key(job, 'requests'), args.request, args.body) end
end

-- Append the entries from ARGV[first] on. args.digests lists id, digest, id, digest, ... for items with ids.
local function append(job, first, new_items)
  if #ARGV < first then return end
  for at = first, #ARGV do redis.call('RPUSH', key(job, 'log'), ARGV[at]) end
  for at = 1, #args.digests, 1000 do
    redis.call('HSET', key(job, 'items'), unpack(args.digests, at, math.min(at + 999, #args.digests)))
  end
  if job.unsent == 0 then job.unsent_since = now end
  if job.length == 0 then job.draft_at = now + FIRST_DRAFT_WAIT end
  job.length = job.length + #ARGV - first + 1
  job.last_add, job.form = job.length, args.form
  job.count, job.bytes = job.count + new_items, job.bytes + args.bytes
  job.work, job.unsent = job.work + args.work, job.unsent + args.work
  bump(job)
end

