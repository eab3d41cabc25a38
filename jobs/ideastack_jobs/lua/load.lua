--! allow-oom
-- What load.py needs: each queue's processes and steps, and the coming deadlines, as milliseconds from now.
local SILENT = 4000

local processes = {live = 0, bulk = 0, deliver = 0}
local workers = redis.call('HGETALL', PREFIX .. 'workers')
for at = 1, #workers, 2 do
  local queue, number, seen = unpack(cjson.decode(workers[at + 1]))
  if now - seen < SILENT then
    processes[queue] = processes[queue] + number
  else
    redis.call('HDEL', PREFIX .. 'workers', workers[at])
  end
end
local deadlines = {}
local open = redis.call('ZRANGE', DEADLINES, 0, now + args.horizon, 'BYSCORE', 'WITHSCORES')
for at = 2, #open, 2 do table.insert(deadlines, open[at] - now) end
return {
  'ok', deadlines, CLOSING_WORK,
  processes.live, redis.call('HVALS', PREFIX .. 'work:live'),
  processes.bulk, redis.call('HVALS', PREFIX .. 'work:bulk'),
}
