--! allow-oom
-- args.fields names the content wanted. A reader who has args.version already gets none.
local job, refusal = open_job()
if not job then return refusal end
local replay = replayed(job)
if replay == 'reused' then return {'reused'} end
local values = job.version == args.version and reply(job) or reply(job, unpack(args.fields))
if replay then values[1] = 'replayed' end
return values
