--! allow-oom
-- End a step, if its lease still stands. Payloads: result and notes (compare-and-set on the revision), or a problem.
local RETRY_FOR, LONGEST_RETRY_WAIT = 3600 * 1000, 300 * 1000

local job = open_job()
local step = held_step(job)
if not step then return {'gone'} end

if args.step == 'deliver' then
  local hook = job.hook
  if hook.version == step.hook then -- Otherwise there is newer news to send.
    count('deliveries ' .. (args.delivered and 'delivered' or 'refused'))
    if args.delivered or now - hook.since >= RETRY_FOR then
      job.webhook, job.hook = args.delivered and 'delivered' or 'failed', nil
      bump(job, true)
    else
      hook.at, hook.tries = now + math.min(1000 * 2 ^ hook.tries, LONGEST_RETRY_WAIT), hook.tries + 1
    end
  end
elseif args.covered and not (job.final and args.step == 'draft') and not is_up_to_date(job) then
  if job.revision ~= args.revision then return {'lost'} end
  redis.call('HSET', key(job, 'content'), 'result', ARGV[3], 'notes', ARGV[4])
  job.final, job.result_epoch, job.covered = args.step == 'group', step.epoch, args.covered
  job.revision = job.revision + 1
  bump(job, true)
end

drop_step(job, args.step, step)
if args.step:sub(1, 6) == 'encode' then
  job.chunks = job.chunks - 1
  if step.queue == 'bulk' then
    job.chunks_done = job.chunks_done + 1
    bump(job, job.closed)
  end
end
if args.failed and step.epoch == job.epoch and not is_up_to_date(job) then fail(job, ARGV[3]) end
for stage, ms in pairs(args.stages) do observe('stage', stage, ms) end
commit(job)
return {'ok'}
