--! allow-oom
-- End a step, if its lease still stands. Payloads: new pages (compare-and-set on the revision), or a problem.
local job = open_job()
local step = held_step(job)
if not step then return {'gone'} end

if args.step == 'deliver' then
  local hook, delivered = job.hook, args.outcome == 'delivered'
  local again = not delivered and timing.retry_time(hook, now)
  count('deliveries ' .. (delivered and 'delivered' or 'refused'))
  if args.retry_after then job.hook_pause = timing.pause_end(args.retry_after, now) end
  job.hook_gone = args.outcome == 'gone'
  local is_latest = hook.version == step.hook -- Otherwise there is newer news to send.
  if job.hook_gone or (is_latest and not again) then
    job.webhook, job.hook = delivered and 'delivered' or 'failed', nil
    bump(job)
  elseif is_latest then
    hook.at, hook.tries = again, hook.tries + 1
  end
elseif args.covered and not (job.final and args.step == 'draft') and not is_up_to_date(job) then
  if job.revision ~= args.revision then return {'lost'} end
  write_pages(job, 3)
  job.final, job.result_epoch, job.covered = args.step == 'group', step.epoch, args.covered
  job.revision, job.covered_work = job.revision + 1, total(job, args.covered, WORK)
  bump(job)
end

if args.failed then
  cancel(job, args.step)
  if step.epoch == job.epoch and not is_up_to_date(job) then fail(job, ARGV[3]) end
else
  let_go(job, args.step, step)
end
if is_chunk(args.step) and not args.failed then
  job.encoding = job.encoding - step.work
  if job.closed and (step.queue == 'bulk' or job.progress > 0) then
    job.progress = ENCODING_SHARE * (1 - (job.encoding + unencoded(job)) / job.work)
    bump(job)
  end
end
for stage, ms in pairs(args.stages) do observe('stage', stage, ms) end
commit(job)
if lacks_a_message(step.queue) then send(step.queue) end -- For an owner who was passed over.
return {'ok'}
