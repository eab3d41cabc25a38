--! allow-oom
local job, refusal = open_job()
if not job then return refusal end
erase(job)
return {'ok'}
