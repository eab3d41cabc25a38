--! allow-oom
-- Lease the next step of args.queue, passing over some owners. Gives its name, the step, and what it needs of its job.
-- args.joining is the work of a batch in hand. Then only a room's small chunk will do, and its message goes with it.
local AT_ONCE = 100

-- Whether work that started now would hold up a room's result. Any room's, or only that of an owner other than `owner`.
local function in_the_way(work, owner)
  local from, to = timing.in_the_way_of(work, now)
  for _, id in ipairs(redis.call('ZRANGE', DEADLINES, from, to, 'BYSCORE', 'LIMIT', 0, owner and AT_ONCE or 1)) do
    if not owner or (load(id) or {}).owner ~= owner then return true end
  end
  return false
end

-- The name to hold a step under, with its work settled; nil if it is not to be done here and now.
local function prepare(job, name, step)
  local left = unencoded(job)
  if name == 'deliver' then
    step.hook = job.hook and job.hook.version
    return job.hook and name
  elseif is_chunk(name) then
    return name
  elseif name == 'encode' then
    if left == 0 then return nil end
    local before = job.work - left
    local stop = math.max(job.handed + 1, length_within(job, WORK, before + timing.STEP_WORK))
    step.work = total(job, stop, WORK) - before
    if step.queue == 'live' and step.work > timing.STEP_WORK and in_the_way(step.work, job.owner) then
      step.queue, step.moved = 'bulk', true -- One long answer, which cannot be cut.
      return make_ready(job, name, step)
    end
    step.start, job.handed, job.batch_since = job.handed, stop, now
    name = 'encode:' .. step.start .. ':' .. stop
    if get_step(job, name) then return nil end -- Under way since before a cancelled step gave its entries back.
    job.encoding = job.encoding + step.work
    return name
  end
  job.handed = math.min(job.handed, step.start or job.handed)
  if not timing.groups_at_once(job, unencoded(job)) then return nil end
  if step.queue ~= timing.grouping_queue(job, name) then return nil end
  if name == 'draft' then
    local waits = step.queue == 'live' and in_the_way(step.work)
    if job.closed then waits = not needs_a_last_draft(job) end
    local others = math.max(0, redis.call('ZCARD', DEADLINES) - 1) / math.max(1, count_processes().live)
    job.draft_at = timing.draft_time(now, not waits and timing.grouping_work(job), others)
    if waits then return nil end
  elseif is_up_to_date(job) or job.encoding > 0 then
    return nil
  end
  cancel(job, 'encode')
  step.start, job.handed = job.handed, job.length
  return name
end

local function claimed(job, name, step)
  local wanted = ({deliver = {'result', 'callback_url'}, group = {'result', 'notes'}})[name] or {}
  return {'ok', name, cjson.encode(step), select(2, unpack(reply(job, unpack(wanted))))}
end

local repeated = redis.call('HGET', PREFIX .. 'leases', args.token) -- The reply to a first try was lost.
if repeated then
  local id, name = repeated:match('(%S+) (%S+)')
  local job = load(id)
  return claimed(job, name, get_step(job, name))
end

local passed_over = {}
for _, owner in ipairs(args.passed_over) do passed_over[owner] = true end
for _ = 1, AT_ONCE do
  local member, owner = next_ready(args.queue, passed_over)
  if not member then return {'none'} end
  local id, name = member:match('(%S+) (%S+)')
  local job = open_job(id)
  local step = job and get_step(job, name)
  if step and args.joining then
    if not (name == 'encode' and job.awaited and args.joining + step.work <= timing.JOINT_WORK) then return {'none'} end
    redis.call('RPOP', PREFIX .. 'queue:' .. args.queue)
  end
  if step and step.queue == args.queue then
    let_go(job, name, step)
    name = prepare(job, name, step)
    if name then
      observe('queue_wait', step.queue, now - step.since)
      step.epoch, job.started = job.epoch, job.started or (job.closed and name ~= 'deliver')
      step.joinable = is_chunk(name) and job.awaited and step.work < timing.JOINT_WORK
        and redis.call('EXISTS', PREFIX .. 'ready:' .. args.queue) == 1
      hold(job, name, step)
      redis.call('HSET', PREFIX .. 'served:' .. args.queue, owner, now)
    end
    commit(job)
    if name then
      if lacks_a_message(args.queue) then send(args.queue) end
      return claimed(job, name, step)
    end
  else -- Closing the job has done away with it, or a Redis that evicts keys has.
    unqueue(args.queue, owner, member)
  end
end
send(args.queue)
return {'none'}
