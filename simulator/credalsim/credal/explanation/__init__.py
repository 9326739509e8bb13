"""Answers to "why?": the contrasts of a ranking, and what lies behind them."""
