-- Celery's message, pushed by the script that makes a step ready: it exists if and only if the change does, even in a
-- full Redis. It says only that its queue has work. The claim chooses the step, so no prefetching can spoil the order.

local messages = 0

local function send(queue)
  messages = messages + 1
  local list, id = PREFIX .. 'queue:' .. queue, redis.sha1hex(time[1] .. time[2] .. ' ' .. messages):sub(1, 16)
  redis.call('LPUSH', list, cjson.encode({
    body = '[[],{},{}]',
    ['content-type'] = 'application/json',
    ['content-encoding'] = 'utf-8',
    headers = {task = 'ideastack.step', id = id, argsrepr = '()', kwargsrepr = '{}'},
    properties = {delivery_tag = id, delivery_info = {exchange = '', routing_key = list}},
  }))
  redis.call('HSET', PREFIX .. 'sent', queue, now)
end

local function lacks_a_message(queue)
  return redis.call('EXISTS', PREFIX .. 'ready:' .. queue) == 1 and redis.call('LLEN', PREFIX .. 'queue:' .. queue) == 0
end
