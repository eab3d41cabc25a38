local BUCKETS = {5, 10, 25, 60, 100, 250, 500, 1000, 2500, 5000, 10000, 60000}

local function count(series, by)
  redis.call('HINCRBY', PREFIX .. 'metrics', series, by or 1)
end

local function observe(name, label, ms)
  local bucket = 'inf'
  for at = #BUCKETS, 1, -1 do
    if ms <= BUCKETS[at] then bucket = BUCKETS[at] end
  end
  count(name .. ' ' .. label .. ' ' .. bucket)
  count(name .. ' ' .. label .. ' sum', math.floor(ms + 0.5))
end
