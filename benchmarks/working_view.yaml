# A made-up investigation of 30 turns. Each row is what was said, then the simulated model's reading of it:
# a finding, its source, its area, how it bears on a hypothesis, and the next unknown. Each settles the last.
hypotheses:
  cold: The new cold room is too warm, so the cream spoils before it leaves
  van: The cream warms up in the vans on the longer routes
  supplier: The cream arrives from the dairy already close to turning
turns:
  - ["Since early March, cafes have been sending back our cream cakes as sour. It was two or three a month, and now it is about forty a week. We moved to a new cold room in February. I need to decide whether to replace its compressor.", Returns of sour cream cakes rose to about forty a week in March, null, returns, null, "Which products come back?"]
  - ["Only the ones with fresh cream. The returns book has no buttercream or fruit tarts in it at all.", Only fresh cream products come back, returns book, returns, null, "Do all cafes send cakes back?"]
  - ["No. I went through the returns book, and eleven of the thirty cafes account for nearly all of it.", Eleven of thirty cafes account for nearly all returns, returns book, returns, null, "What temperature does the cold room hold?"]
  - ["The wall thermometer in the cold room says 4 degrees whenever I look, but I only look in the morning.", The cold room reads 4 degrees in the morning, wall thermometer, cold room, weakens cold, "Is there a record of the cold room overnight?"]
  - ["There is a data logger. It shows a rise to 7 degrees for twenty minutes at two each night, during the defrost.", The cold room rises to 7 degrees during the nightly defrost, data logger, cold room, supports cold, "Did the old cold room do the same?"]
  - ["The old service sheets show the same defrost rise, and if anything it was longer, at about half an hour.", The old cold room had a longer defrost rise, service sheets, cold room, weakens cold, "Has the dairy changed anything?"]
  - ["The dairy manager told me that they changed their bottling line in January, and that nobody else has complained.", The dairy changed its bottling line in January, dairy manager, supply, supports supplier, "How much shelf life does the cream arrive with?"]
  - ["The delivery notes give nine or ten days on every batch since Christmas, which is what we always had.", The cream arrives with nine or ten days of life as before, delivery notes, supply, weakens supplier, "How cold is the cream when it arrives?"]
  - ["We probe each crate at the door. The intake log has it between 2 and 4 degrees, with no exceptions.", The cream arrives at between 2 and 4 degrees, intake log, supply, weakens supplier, "Do cakes sold in your own shop turn sour?"]
  - ["Not one. The shop supervisor says they sell about two hundred a week from the same trays.", No cakes from the same trays turn sour in the shop, shop supervisor, returns, weakens cold, "Where are the eleven cafes?"]
  - ["I put them on the route plan, and nine of them are on the coast road. The other two are in town.", Nine of the eleven cafes are on the coast road, route plan, delivery, supports van, "How long does the coast route take?"]
  - ["The tracker has it at three hours and ten minutes on average. The town routes are under an hour.", The coast route takes over three hours, tracker, delivery, supports van, "Has the coast route changed lately?"]
  - ["Yes, we merged two routes on the third of March, according to the rota, when one driver retired.", Two routes were merged on the third of March, rota, delivery, supports van, "Which van does the coast route?"]
  - ["The older white one. The lease papers say it is seven years old, and the others are two.", The coast route uses a van that is seven years old, lease papers, vans, null, "When was its chiller last serviced?"]
  - ["The garage invoice is from last June. They noted a worn door seal, and I do not think we replaced it.", The garage noted a worn door seal last June, garage invoice, vans, supports van, "Does the driver notice anything?"]
  - ["The driver says the boxes feel cool at the first stops and not cold at all by the harbour.", The boxes no longer feel cold by the harbour, driver, vans, supports van, "Does the chiller run during stops?"]
  - ["It runs off the engine, the handbook says, and he has to switch off at each stop on the sea front.", The chiller stops whenever the engine is off, handbook, vans, supports van, "How many stops are there?"]
  - ["Nineteen since the merger, going by the route plan. There used to be eight on that van.", The van now makes nineteen stops instead of eight, route plan, delivery, supports van, "Where in the order are the nine cafes?"]
  - ["They are all in the last ten stops. The tracker has the earliest of them at an hour and fifty minutes.", The nine cafes are all in the last ten stops, tracker, delivery, supports van, "What about the two cafes in town?"]
  - ["That was a surprise. The rota shows the same van serves both of them, on its way back to us.", The same van serves the two town cafes on its way back, rota, delivery, supports van, "How do those cafes store the cakes?"]
  - ["Our sales rep visited six of them. Every display fridge was at 5 degrees or less.", Six cafes keep their fridges at 5 degrees or less, sales rep, cafes, null, "How soon after delivery are the cakes sour?"]
  - ["Mostly the next morning, from the complaint emails, when they should be good for three days.", The cakes are mostly sour by the next morning, complaint emails, returns, null, "Are returns worse on warm days?"]
  - ["I lined the returns book up with the weather. The three worst days were the three warmest.", The three worst days for returns were the warmest, returns book, returns, supports van, "Has anyone measured inside the van?"]
  - ["We put the data logger in a cake box yesterday. It passed 8 degrees after ninety minutes and reached 14.", A cake box in the van reached 14 degrees, data logger, vans, supports van, "What does a newer van do on that route?"]
  - ["We swapped vans today, and the data logger peaked at 6. That one has a battery for the chiller.", A newer van peaked at 6 degrees on the same route, data logger, vans, supports van, "Has the cream itself been tested?"]
  - ["The lab report came back. Counts in unopened cream are normal, and very high in a returned cake.", Counts are normal in unopened cream and high in a returned cake, lab report, supply, weakens supplier, "What does the engineer say of the compressor?"]
  - ["The refrigeration engineer found nothing wrong with it, and says it is oversized for the room.", Nothing is wrong with the compressor, refrigeration engineer, cold room, weakens cold, "Have returns fallen since the swap?"]
  - ["It has been a week now, and the returns book has one entry, which was a dropped box.", There has been one return in the week since the swap, returns book, returns, supports van, "Is the old van safe on a town route?"]
  - ["The data logger stayed under 5 degrees on the short route, with the new door seal fitted.", The old van stays under 5 degrees on the short route, data logger, vans, null, "Can the swap be made permanent?"]
  - ["Yes, the lease papers put no limit on mileage for either van, so it costs us nothing.", The lease puts no limit on mileage for either van, lease papers, vans, supports van, null]
