--! allow-oom
local job = open_job()
if not job then return {'missing'} end
erase(job)
return {'ok'}
