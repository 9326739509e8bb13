"""How the arithmetic meets the processor: compiling, threads, vectors, bit sets and the garbage collector."""
