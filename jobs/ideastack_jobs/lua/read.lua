--! allow-oom
-- args.fields names the content wanted. A reader who has args.version already gets none.
local job = open_job()
if not job then return {'missing'} end
local replay = replayed(job)
if replay == 'reused' then return {'reused'} end
job.replayed = replay and true
if job.version == args.version then return reply(job) end
return reply(job, unpack(args.fields))
