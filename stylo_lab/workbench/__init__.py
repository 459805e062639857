"""The workbench. A study's texts and controls are its only state, and all else is computed from them when asked for.

rendering/    a result as markup, code, a methods paragraph or a report
study/        study.json, the texts, saved files, headless runs, packing and rerunning
widgets/      one View on one Flow; the explorer and the panel are made of views
server.py, kernels.py, home.py, cli.py    the pages and their kernels, the home page, and the command
"""
