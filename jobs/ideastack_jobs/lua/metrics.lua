--! allow-oom
return {
  'ok', BUCKETS, redis.call('HGETALL', PREFIX .. 'metrics'), redis.call('ZCARD', DEADLINES), redis.call('SCARD', BACKLOG),
}
