-- Payloads: log entries.
local job = open_job()
if not job then return {'missing'} end
local replay = replayed(job)
if replay then return {replay, job.version} end
if job.slow then return {'sealed'} end
if args.count > 0 and job.form and job.form ~= args.form then return {'form'} end

local new_items, unchanged = args.count, {}
for at = 1, #args.digests, 2 do
  local known, digest = redis.call('HGET', key(job, 'items'), args.digests[at]), args.digests[at + 1]
  if known == digest or known == '-' .. digest then
    table.insert(unchanged, args.digests[at])
  elseif known and known:sub(1, 1) == '-' then
    return {'spent', args.digests[at]}
  elseif known then
    new_items = new_items - 1
  end
end
if #unchanged > 0 then return {'unchanged', unchanged} end -- The caller sends the rest again.
if job.count + new_items > job.max_items then return {'count'} end
if job.bytes + args.bytes > args.max_bytes then return {'bytes'} end

remember_request(job)
append(job, 3, new_items)
commit(job)
return {'ok', job.version}
