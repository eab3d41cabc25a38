--! allow-oom
-- Do what is due. Gives the microseconds that the clock may sleep, and the count of erasures if it is to have the
-- append-only file rewritten. Payload: the problem for a job that kills its workers.
local MAX_DEATHS, AT_ONCE = 3, 100

local function lapse(job, name, step)
  if args.patient then return schedule(job.id .. ' ' .. name, now + args.patient) end -- Redis was away.
  count('retries lapsed_lease')
  if step.deaths + 1 >= MAX_DEATHS and name ~= 'deliver' then
    fail(job, ARGV[3])
    return commit(job)
  end
  let_go(job, name, step)
  step.deaths, step.since = step.deaths + 1, now
  make_ready(job, name, step)
end

for _, member in ipairs(redis.call('ZRANGE', DUE, 0, now, 'BYSCORE', 'LIMIT', 0, AT_ONCE)) do
  local id, name = member:match('^(%S+) ?(.*)$')
  local job = open_job(id)
  local step = job and name ~= '' and get_step(job, name)
  if step and step.token then
    lapse(job, name, step)
  elseif not job or name ~= '' then
    redis.call('ZREM', DUE, member)
  elseif is_settled(job) and not job.hook and now >= job.expires then
    erase(job)
  else
    commit(job)
  end
end

-- Once, every job is opened, so that one of an earlier format is listed, and loses its withdrawn texts.
local cursor = redis.call('GET', PREFIX .. 'upgraded') or '0'
if cursor ~= 'all' then
  local following, found = unpack(redis.call('ZSCAN', DUE, cursor, 'COUNT', AT_ONCE))
  for at = 1, #found, 2 do open_job(found[at]:match('^%S+')) end
  redis.call('SET', PREFIX .. 'upgraded', following == '0' and 'all' or following)
end

for _, queue in ipairs(QUEUES) do
  if lacks_a_message(queue) and now - redis.call('HGET', PREFIX .. 'sent', queue) >= timing.RESEND then
    count('retries lost_message')
    send(queue)
  end
end

local erased, purged, tried = unpack(redis.call('HMGET', PREFIX .. 'rewrite', 'erased', 'purged', 'tried'))
local rewrites = erased ~= purged and now - (tried or 0) >= timing.REWRITE_EVERY
  and redis.call('HGET', PREFIX .. 'disk', 'may_rewrite') ~= '0'
if rewrites then redis.call('HSET', PREFIX .. 'rewrite', 'tried', now) end

if args.node then
  redis.call('HSET', PREFIX .. 'workers', args.node, cjson.encode({args.queue, args.processes, now}))
end
local first = tonumber(redis.call('ZRANGE', DUE, 0, 0, 'WITHSCORES')[2]) or math.huge
local sleep = 1000 * math.min(timing.LONGEST_SLEEP, first - now) - (args.now and 0 or time[2] % 1000)
return {'ok', math.max(0, sleep), rewrites and erased}
