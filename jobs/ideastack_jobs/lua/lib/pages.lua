-- The result and its notes, in pages (pages.py). `content` lists each one's keys.

local DOCUMENTS = {result = true, notes = true}

local function page_keys(job, name)
  return (redis.call('HGET', key(job, 'content'), name) or ''):gmatch('%S+')
end

-- Key, page, key, page, ...; nothing if there is no result yet.
local function read_pages(job, name)
  local pages = {}
  for page in page_keys(job, name) do
    table.insert(pages, page)
    table.insert(pages, redis.call('HGET', key(job, 'pages'), page))
  end
  return pages
end

-- args.pages has each document's keys, and the payloads from ARGV[first] on are the new pages.
local function write_pages(job, first)
  for name, keys in pairs(args.pages) do
    local stays = {}
    for _, page in ipairs(keys) do stays[page] = true end
    for page in page_keys(job, name) do
      if not stays[page] then redis.call('HDEL', key(job, 'pages'), page) end
    end
    redis.call('HSET', key(job, 'content'), name, table.concat(keys, ' '))
  end
  for at = first, #ARGV, 2 do redis.call('HSET', key(job, 'pages'), ARGV[at], ARGV[at + 1]) end
  job.result_size = args.result_size
end
