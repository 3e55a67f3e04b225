"""The rule `old-spelling`: syntax that we read and release 22 does not, and what to write for it.

`suspects` runs on every file, and the rest is imported only if it finds something. A renamed op
needs just its entry in `syntax/spellings.py`. An op that declares an `other_form`, or whose draft
is `outdated`, is printed again. `forms` has the upgrades that do more than that.
"""
