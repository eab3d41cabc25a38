-- Redis refuses a script without allow-oom whenever it would refuse a write.
return {takes_room(1) and 'ok' or 'disk'}
