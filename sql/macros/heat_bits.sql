-- NVML's clock event reasons for a thermal or hardware slowdown.
0x68
