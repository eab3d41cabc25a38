--! allow-oom
-- Do what is due, and say how long the clock may sleep. Payload: the problem for a job that kills its workers.
local MAX_DEATHS, AT_ONCE = 3, 100

local function look_at_step(job, name, step)
  if not step.token then
    local overtaken = step.sent < tonumber(redis.call('HGET', PREFIX .. 'served', step.list) or 0)
    if overtaken or redis.call('LLEN', step.list) == 0 then
      count('retries lost_message')
      send(job, name, step)
    else
      schedule(job.id .. ' ' .. name, now + RECHECK)
    end
  elseif args.patient then -- Redis was away: workers get the chance to renew.
    schedule(job.id .. ' ' .. name, now + args.patient)
  else
    count('retries lapsed_lease')
    step.deaths, step.since = step.deaths + 1, now
    if step.deaths < MAX_DEATHS or name == 'deliver' then return send(job, name, step) end
    fail(job, ARGV[3])
    commit(job)
  end
end

for _, member in ipairs(redis.call('ZRANGE', DUE, 0, now, 'BYSCORE', 'LIMIT', 0, AT_ONCE)) do
  local id, name = member:match('^(%S+) ?(.*)$')
  local job = load(id)
  local step = job and name ~= '' and get_step(job, name)
  if step then
    look_at_step(job, name, step)
  elseif not job or name ~= '' then
    redis.call('ZREM', DUE, member)
  elseif is_settled(job) and not job.hook and now >= job.expires then
    erase(job)
  else
    commit(job)
  end
end

if args.node then
  redis.call('HSET', PREFIX .. 'workers', args.node, cjson.encode({args.queue, args.processes, now}))
end
local first = redis.call('ZRANGE', DUE, 0, 0, 'WITHSCORES')[2]
local wake = math.min(now + LONGEST_SLEEP, tonumber(first) or math.huge)
return {'ok', math.max(0, wake * 1000 - clock[1] * 1000000 - clock[2])} -- Microseconds.
