-- Redis refuses a script without allow-oom whenever it would refuse a write.
return {'ok'}
