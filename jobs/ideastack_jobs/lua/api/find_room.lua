-- The job that args.code leads to.
local id = job_of_code(args.code)
local job = id and open_job(id)
if job and now >= job.room.code_expires then job = nil end
if job and redis.call('SISMEMBER', key(job, 'addresses'), known_address(job)) == 1 then return reply(job) end
-- A right guess has to wait as a wrong one does, or the limit would stop nobody.
if not is_within(timing.LIMITS.guesses, 'guess ' .. args.address) then return {'too fast'} end
return job and reply(job) or {'no code'}
