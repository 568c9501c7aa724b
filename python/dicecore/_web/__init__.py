"""`dicecore web`: a JSON API over the store, and in static/ the page that uses it.

`server` listens, `app` has the routes and `models` their JSON. `games` starts and plays games,
`views` describes them to the page, and `advice` gives hints and reviews.
"""
