"""The rule `old-spelling`: syntax that we read and release 22 does not, and what to write for it.

`suspects` runs on every file, and the rest is imported only if it finds something. A renamed op
needs just its entry in `syntax/spellings.py`. A changed form needs a mark in `suspects`, and a
function in `forms.UPGRADES`.
"""
