-- Steps: "encode:FROM:TO" (a range of the log), "draft", "group" and "deliver".

local LEASE = 6000
local RECHECK = 2000 -- How often the clock asks whether a queued step's message is lost.
local URGENT, NORMAL, IDLE = 0, 1, 2

local function get_step(job, name)
  local stored = redis.call('HGET', key(job, 'steps'), name)
  return stored and cjson.decode(stored)
end

local function put_step(job, name, step, look_at)
  redis.call('HSET', key(job, 'steps'), name, cjson.encode(step))
  schedule(job.id .. ' ' .. name, look_at)
end

-- The step that args.step names, if args.token still holds it.
local function held_step(job)
  local step = job and get_step(job, args.step)
  return step and step.token == args.token and step
end

-- Celery's message, pushed here so that it exists if and only if the change does, even in a full Redis.
local function send(job, name, step)
  local id = redis.sha1hex(job.id .. name .. clock[1] .. clock[2]):sub(1, 16)
  redis.call('LPUSH', step.list, cjson.encode({
    body = '[["' .. job.id .. '","' .. name .. '"],{},{}]',
    ['content-type'] = 'application/json',
    ['content-encoding'] = 'utf-8',
    headers = {task = 'ideastack.step', id = id, argsrepr = '()', kwargsrepr = '{}'},
    properties = {delivery_tag = id, delivery_info = {exchange = '', routing_key = PREFIX .. 'queue:' .. step.queue}},
  }))
  step.sent, step.token = now, nil
  put_step(job, name, step, now + RECHECK)
end

local function need(job, name, queue, priority, work)
  if get_step(job, name) then return end
  local list = PREFIX .. 'queue:' .. queue .. (priority > 0 and '.' .. priority or '')
  redis.call('HSET', PREFIX .. 'work:' .. queue, job.id .. ' ' .. name, math.ceil(work))
  send(job, name, {queue = queue, list = list, work = work, deaths = 0, since = now})
end

local function drop_step(job, name, step)
  redis.call('HDEL', key(job, 'steps'), name)
  redis.call('HDEL', PREFIX .. 'work:' .. step.queue, job.id .. ' ' .. name)
  redis.call('ZREM', DUE, job.id .. ' ' .. name)
end

local function drop_steps(job, except)
  for _, name in ipairs(redis.call('HKEYS', key(job, 'steps'))) do
    if name ~= except then drop_step(job, name, get_step(job, name)) end
  end
  job.chunks, job.chunks_done, job.started, job.waiting = 0, 0, false, nil
end

