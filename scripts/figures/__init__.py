"""The parts of scripts/write_figures.py and scripts/speed_summary.py."""
