--! allow-oom
-- What capacity.py needs: each queue's processes and steps, and the coming deadlines, as milliseconds from now.
local processes = count_processes()

local function steps(queue) -- Their work, with encoding in the chunks that it will be cut into.
  local works, stored = {}, redis.call('HGETALL', PREFIX .. 'work:' .. queue)
  for at = 1, #stored, 2 do
    local chunks = stored[at]:sub(-6) == 'encode' and math.ceil(stored[at + 1] / timing.STEP_WORK) or 1
    table.insert(works, {tonumber(stored[at + 1]), chunks})
  end
  return works
end

local deadlines = {}
local open = redis.call('ZRANGE', DEADLINES, now, now + args.horizon, 'BYSCORE', 'WITHSCORES')
for at = 2, #open, 2 do table.insert(deadlines, open[at] - now) end
return {'ok', deadlines, timing.CLOSING_WORK, processes.live, steps('live'), processes.bulk, steps('bulk')}
