-- Payloads: the first state, prompt, options, callback URL, log entries. The only script that writes to a missing job.
local earlier = args.request and redis.call('GET', PREFIX .. 'request:' .. args.request)
if earlier then
  local job = open_job(earlier)
  return replayed(job) == 'ok' and reply(job, 'result') or {'reused'}
end
local job = cjson.decode(ARGV[3])
if redis.call('SCARD', BACKLOG .. ':' .. job.owner) >= args.max_backlog then return {'backlog'} end
if not takes_room(4) then return {'disk'} end

redis.call('HSET', key(job, 'content'), 'prompt', ARGV[4], 'options', ARGV[5], 'callback_url', ARGV[6])
if args.request then redis.call('SET', PREFIX .. 'request:' .. args.request, job.id) end
remember_request(job)
set_traits(job)
if ARGV[7] then expect_items(job) end
for at = 7, #ARGV do append(job, measured(ARGV[at], cjson.decode(ARGV[at]))) end
job.last_add = job.length
if args.deadline or args.closes_in then
  job.awaited = (args.deadline or now + args.closes_in) > now
  set_deadline(job)
else
  job.closed, job.basis = true, job.length
end
bump(job)
commit(job)
return reply(job, 'result')
