-- Payloads: prompt, options, callback URL, log entries. The only script that writes to a missing job.
local earlier = args.request and redis.call('GET', PREFIX .. 'request:' .. args.request)
if earlier then
  local job = open_job(earlier)
  return replayed(job) == 'ok' and reply(job, 'result') or {'reused'}
end
if redis.call('SCARD', BACKLOG) >= args.max_backlog then return {'backlog'} end

local job = {
  format = 1, id = ARGV[1], owner = args.owner or '', request = args.request, retention = args.retention,
  version = 0, closed = false, failed = false, started = false,
  webhook = ARGV[5] ~= '' and 'pending' or nil,
  max_items = args.max_items, slow = args.slow, -- Of the method.
  count = 0, bytes = 0, work = 0, -- Of all items.
  length = 0, -- Of the log.
  last_add = 0, -- Its length when items were last added.
  basis = 0, -- Its length at closing or at the last regroup; items after that are late.
  handed = 0, unsent = 0, -- How much of it steps were given to encode, and the work in the rest.
  chunks = 0, chunks_done = 0, -- Encode steps. `waiting` names the newest live one, until a worker claims it.
  epoch = 1, -- Rises when the options change.
  -- The result: the epoch and log length that it accounts for, and its compare-and-set counter.
  final = false, result_epoch = 0, covered = 0, revision = 0,
}
redis.call('HSET', key(job, 'content'), 'prompt', ARGV[3], 'options', ARGV[4], 'callback_url', ARGV[5])
if args.request then redis.call('SET', PREFIX .. 'request:' .. args.request, job.id) end
remember_request(job)
append(job, 6, args.count)
if args.deadline or args.closes_in then
  set_deadline(job)
  close_if_due(job)
  job.awaited = nil -- Nobody waited for a deadline that had already passed.
else
  job.closed, job.basis = true, job.length
end
commit(job)
return reply(job, 'result')
