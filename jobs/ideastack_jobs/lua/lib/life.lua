-- A job's life. Each script opens the job, changes its facts, and commits; `commit` works out what has to happen next.

local ENCODING_SHARE = 0.9 -- Of a large job's time.

local changed, news = {}, {} -- By job: whether it has a visible change, and whether listeners are told of it.

local function bump(job, quietly)
  changed[job], news[job] = true, news[job] or not quietly
end

local function is_settled(job)
  return job.status == 'done' or job.status == 'failed'
end

local function is_up_to_date(job)
  return job.final and job.result_epoch == job.epoch and job.covered >= job.last_add
end

-- A chat model is slow, so the room is shown our own grouping first.
local function needs_a_last_draft(job)
  return job.asks_chat and not (job.slow or job.final) and (job.covered < job.basis or job.result_epoch ~= job.epoch)
end

local function close(job)
  job.closed, job.basis = true, job.length
end

local function retry(job)
  job.failed = false
  redis.call('HDEL', key(job, 'content'), 'error')
  bump(job)
end

local function start_afresh(job)
  job.epoch, job.basis = job.epoch + 1, job.length
  cancel(job, 'draft')
  cancel(job, 'group')
  retry(job)
end

local function fail(job, problem)
  job.failed = true
  redis.call('HSET', key(job, 'content'), 'error', problem)
  cancel_all(job, 'deliver')
end

local function set_backlog(job, command)
  redis.call(command, BACKLOG, job.id)
  redis.call(command, BACKLOG .. ':' .. job.owner, job.id)
end

local function erase(job)
  cancel_all(job)
  redis.call('UNLINK', key(job))
  for _, part in ipairs(PARTS) do redis.call('UNLINK', key(job, part)) end
  if job.request then redis.call('DEL', PREFIX .. 'request:' .. job.request) end
  redis.call('ZREM', DUE, job.id)
  redis.call('ZREM', DEADLINES, job.id)
  redis.call('ZREM', PREFIX .. 'jobs:' .. job.owner, job.id)
  release_code(job)
  set_backlog(job, 'SREM')
  note_erasure()
  announce(job, 'deleted')
end

local function plan_open(job, reached)
  local left, rooms = unencoded(job), redis.call('ZCOUNT', DEADLINES, timing.around(job.deadline))
  local function is_clear()
    local closing = redis.call('ZCOUNT', DEADLINES, timing.in_the_way_of(left, now))
    return reached(timing.yielding_time(job, left, closing, now))
  end
  if left > 0 and reached(timing.batch_time(job, left, rooms)) and is_clear() then
    need(job, 'encode', timing.encoding_queue(job, left), left)
  end
  local stale = job.length > 0 and (job.covered < job.length or job.result_epoch ~= job.epoch)
  if stale and job.encoding == 0 and timing.groups_at_once(job, left) and reached(job.draft_at) then
    need(job, 'draft', timing.grouping_queue(job, 'draft'), timing.grouping_work(job) + left)
  end
end

local function plan_closed(job)
  if not job.final and not job.asks_chat and job.covered == job.basis and job.result_epoch == job.epoch then
    job.final = true -- The draft covers every item that was on time.
    bump(job)
  end
  local left = unencoded(job)
  if is_up_to_date(job) then
    cancel(job, 'encode')
  elseif not timing.groups_at_once(job, left) then
    need(job, 'encode', timing.encoding_queue(job, left), left)
  else
    cancel(job, 'encode')
    local step = needs_a_last_draft(job) and 'draft' or 'group'
    if job.encoding == 0 then need(job, step, timing.grouping_queue(job, step), timing.grouping_work(job) + left) end
  end
end

local function set_status(job, status)
  if status == job.status then return end
  job.status = status
  bump(job)
  set_backlog(job, (status == 'queued' or status == 'running') and 'SADD' or 'SREM')
  if not is_settled(job) then
    redis.call('PERSIST', key(job, 'vectors'))
    return
  end
  redis.call('PEXPIRE', key(job, 'vectors'), timing.VECTORS_LIFE)
  job.started, job.progress = false, 0
  count('jobs ' .. status)
  if job.webhook and not job.hook_gone then
    job.webhook, job.hook = 'pending', {version = job.version + 1, since = now, at = now, tries = 0}
  end
end

local function commit(job)
  local wake = math.huge
  local function reached(at)
    if at > now then wake = math.min(wake, math.ceil(at)) end
    return at <= now
  end
  if not job.closed and reached(job.deadline) then
    local rooms = redis.call('ZCOUNT', DEADLINES, timing.together_with(job.deadline))
    if reached(timing.closing_time(job, rooms)) then close(job) end
  end
  if is_settled(job) and not (job.failed or is_up_to_date(job)) and redis.call('EXISTS', key(job, 'vectors')) == 0 then
    job.cold = true
  end
  if job.cold and not timing.only_places(job) then job.handed, job.cold = 0, false end
  if job.failed then
    set_status(job, 'failed')
  elseif not job.closed then
    plan_open(job, reached)
    set_status(job, 'open')
  else
    plan_closed(job)
    set_status(job, is_up_to_date(job) and 'done' or job.started and 'running' or 'queued')
  end
  if job.awaited and job.closed and (job.final or job.failed) then
    if job.final then observe('deadline_to_result', 'all', now - job.deadline) end
    job.awaited = false
    redis.call('ZREM', DEADLINES, job.id)
  end
  if job.hook and reached(math.max(job.hook.at, job.hook_pause)) then need(job, 'deliver', 'deliver', 0) end
  if changed[job] then
    job.version = job.version + 1
    job.expires = math.max(now, job.deadline or 0) + job.retention
    if news[job] or job.room or job.voting then announce(job, news[job] and job.status or 'tally') end
    changed[job], news[job] = nil, nil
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
