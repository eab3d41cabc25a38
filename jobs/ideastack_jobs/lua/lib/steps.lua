-- Steps: "encode", "draft", "group" and "deliver". A claim turns "encode" into "encode:FROM:TO", a range of the log.

local RANK = 1e13 -- A ready step's score is its priority times this, plus a time.

local function schedule(member, at)
  local first = tonumber(redis.call('ZRANGE', DUE, 0, 0, 'WITHSCORES')[2]) or math.huge
  redis.call('ZADD', DUE, at, member)
  if at < math.min(now + timing.LONGEST_SLEEP, first) then redis.call('PUBLISH', CLOCK, '') end
end

-- Of each queue, by the workers' reports.
local function count_processes()
  local processes, workers = {live = 0, bulk = 0, deliver = 0}, redis.call('HGETALL', PREFIX .. 'workers')
  for at = 1, #workers, 2 do
    local queue, number, seen = unpack(cjson.decode(workers[at + 1]))
    if now - seen < timing.SILENT then
      processes[queue] = processes[queue] + number
    else
      redis.call('HDEL', PREFIX .. 'workers', workers[at])
    end
  end
  return processes
end

local function get_step(job, name)
  local stored = redis.call('HGET', key(job, 'steps'), name)
  return stored and cjson.decode(stored)
end

local function put_step(job, name, step)
  redis.call('HSET', key(job, 'steps'), name, cjson.encode(step))
  redis.call('HSET', PREFIX .. 'work:' .. step.queue, job.id .. ' ' .. name, step.work)
end

local function unqueue(queue, owner, member)
  local ready = PREFIX .. 'ready:' .. queue
  redis.call('ZREM', ready .. ':' .. owner, member)
  if redis.call('EXISTS', ready .. ':' .. owner) == 0 then redis.call('SREM', ready, owner) end
end

-- Take a step out of its queue, or end its lease.
local function let_go(job, name, step)
  local member = job.id .. ' ' .. name
  redis.call('HDEL', key(job, 'steps'), name)
  redis.call('HDEL', PREFIX .. 'work:' .. step.queue, member)
  if step.token then
    redis.call('ZREM', DUE, member)
    redis.call('HDEL', PREFIX .. 'leases', step.token)
    step.token = nil
  else
    unqueue(step.queue, job.owner, member)
  end
end

local function make_ready(job, name, step)
  local priority, at = timing.rank(job, name, step.since)
  local ready = PREFIX .. 'ready:' .. step.queue
  put_step(job, name, step)
  redis.call('SADD', ready, job.owner)
  local added = redis.call('ZADD', ready .. ':' .. job.owner, priority * RANK + at, job.id .. ' ' .. name)
  if added == 1 then send(step.queue) end
end

local function hold(job, name, step)
  step.token, step.lease = args.token, timing.lease(job, name, step.queue)
  put_step(job, name, step)
  redis.call('HSET', PREFIX .. 'leases', args.token, job.id .. ' ' .. name)
  schedule(job.id .. ' ' .. name, now + step.lease)
end

-- The step that args.step names, if args.token still holds it.
local function held_step(job)
  local step = job and get_step(job, args.step)
  return step and step.token == args.token and step
end

-- See that a step is ready or held. One that is still waiting gets its new estimate, queue and rank.
local function need(job, name, queue, work)
  local step = get_step(job, name) or {queue = queue, deaths = 0, since = now}
  if step.token then return end
  if step.queue ~= queue and not step.moved then
    let_go(job, name, step)
    step.queue = queue
  end
  step.work = work
  make_ready(job, name, step)
end

local function is_chunk(name)
  return name:sub(1, 7) == 'encode:'
end

-- Give up a step that is not finished. Its worker notices, and stops.
local function cancel(job, name)
  local step = get_step(job, name)
  if not step then return end
  let_go(job, name, step)
  job.handed = math.min(job.handed, step.start or job.handed)
  if is_chunk(name) then job.encoding = job.encoding - step.work end
end

local function cancel_all(job, except)
  for _, name in ipairs(redis.call('HKEYS', key(job, 'steps'))) do
    if name ~= except then cancel(job, name) end
  end
end

-- "ID STEP" that a worker of this queue should take: of the best priority, and the owner's who was served longest ago.
local function next_ready(queue, passed_over)
  local best, best_owner, best_priority, best_served
  local ready = PREFIX .. 'ready:' .. queue
  for _, owner in ipairs(redis.call('SMEMBERS', ready)) do
    if not passed_over[owner] then
      local member, score = unpack(redis.call('ZRANGE', ready .. ':' .. owner, 0, 0, 'WITHSCORES'))
      local served = tonumber(redis.call('HGET', PREFIX .. 'served:' .. queue, owner)) or 0
      local priority = timing.turn_priority(math.floor(score / RANK), math.max(served, score % RANK), now)
      if not best or priority < best_priority or (priority == best_priority and served < best_served) then
        best, best_owner, best_priority, best_served = member, owner, priority, served
      end
    end
  end
  return best, best_owner
end
