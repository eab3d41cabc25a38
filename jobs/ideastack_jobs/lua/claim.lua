--! allow-oom
-- Take a step's lease, and get what it needs. A duplicate message finds the step held, or gone.
local job = open_job()
local step = job and get_step(job, args.step)
if not step or (step.token and step.token ~= args.token) then return {'gone'} end
if step.sent > tonumber(redis.call('HGET', PREFIX .. 'served', step.list) or 0) then
  redis.call('HSET', PREFIX .. 'served', step.list, step.sent)
end

local pointless = (args.step == 'group' and is_up_to_date(job)) or (args.step == 'deliver' and not job.hook)
if args.step == 'draft' then
  local next_deadline = tonumber(redis.call('ZRANGE', DEADLINES, 0, 0, 'WITHSCORES')[2] or 0)
  local margin = 2 * (grouping_work(job) + crowd_work(next_deadline)) + 5 * LAST_MOMENT
  local in_the_way = step.queue == 'live' and next_deadline - now < margin
  pointless = job.closed or in_the_way
  job.draft_at = math.max(now, in_the_way and next_deadline or 0) + FIRST_DRAFT_WAIT
  if not pointless then job.draft_at = now + math.max(DRAFT_EVERY, 10 * (grouping_work(job) - job.unsent)) end
end
if pointless then
  drop_step(job, args.step, step)
  commit(job)
  return {'gone'}
end

observe('queue_wait', step.queue, now - step.since)
step.token, step.epoch, step.hook = args.token, job.epoch, job.hook and job.hook.version
-- A library call on a large job may hold Python's lock, and with it the renewals, for seconds.
step.lease = LEASE + ((args.step == 'group' or args.step == 'draft') and is_large(job) and math.min(job.count, 20000) or 0)
put_step(job, args.step, step, now + step.lease)
if args.step == 'deliver' then return reply(job, 'result', 'callback_url') end
local unkept = job.handed
local takes_tail = args.step == 'draft' or args.step == 'group'
if args.step == job.waiting then job.waiting, takes_tail = nil, step.work + job.unsent <= LIVE_WORK end
if takes_tail then job.handed, job.unsent = job.length, 0 end
job.started = job.closed
commit(job)
job.unkept, job.takes_tail = unkept, takes_tail
return args.step == 'group' and reply(job, 'result', 'notes') or reply(job)
