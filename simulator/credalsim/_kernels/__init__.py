"""How the arithmetic meets the processor: compiling, threads, vector lanes, words of bits, and memory."""
