"""The front end for logs of real requests: reads them, replays them and explains the misses."""
