# Sentences that train.yml does not have. A language model wrote and labelled them.
version: "3.1"
nlu:
- intent: book_flight
  examples: |
    - I need a flight from [Prague](origin) to [Istanbul](destination) on [Wednesday](date)
    - any planes going to [Kuala Lumpur](destination) [tomorrow](date)?
    - book me a ticket to [Reykjavik](destination)
    - we want to fly from [Seattle](origin) on [21 October](date)
    - find a cheap flight to [Porto](destination) from [Milan](origin)
    - help me book a plane trip
- intent: get_weather
  examples: |
    - is it raining in [Amsterdam](city)?
    - what's the forecast for [Thursday](date)
    - how warm will [Santa Fe](city) be [next weekend](date)?
    - will I need sunscreen [tomorrow](date)
    - current conditions in [Nairobi](city)
    - is there any fog this morning?
- intent: set_alarm
  examples: |
    - wake me at [6:20 am](time)
    - I want to be woken on [Tuesday](date) at [eight](time)
    - set an alarm for [10:45 pm](time) [today](date)
    - alarm, [half past seven](time)
    - make an alarm for [5am](time), please
    - I need a wake-up alarm
- intent: set_timer
  examples: |
    - timer for [seven minutes](duration)
    - start a [45 second](duration) countdown
    - let me know in [three hours](duration)
    - put a timer on for [18 minutes](duration)
    - could you count down [a minute](duration)?
    - I want a timer for the oven
- intent: play_music
  examples: |
    - play [Stevie Wonder](artist)
    - put on some [techno](genre) in the [garage](room)
    - I feel like listening to [Radiohead](artist)
    - can I get some [salsa](genre) music?
    - play songs by [Ella Fitzgerald](artist) in the [dining room](room)
    - start the music
- intent: lights_on
  examples: |
    - turn the [bedroom](room) lights on
    - switch on the lamp in the [lounge](room)
    - can I have the lights on?
    - light the [shed](room), please
    - put on the [cellar](room) light at [9 pm](time)
    - it's pitch black in the [hall](room)
- intent: lights_off
  examples: |
    - turn the [bedroom](room) lights off
    - switch off the lamp in the [conservatory](room)
    - can I have the lights off?
    - lights out, please
    - turn out the [kitchen](room) light at [10:30](time)
    - shut the [garage](room) lights down
- intent: add_to_list
  examples: |
    - add [lemons](item) to the shopping list
    - we are out of [soy sauce](item)
    - put [honey](item), [oats](item) and [soap](item) on my list
    - I must buy [garlic](item) [tomorrow](date)
    - get more [paper towels](item)
    - could you put [mushrooms](item) on the grocery list?
- intent: send_money
  examples: |
    - send [35 euros](amount) to [Hannah](person)
    - pay [my brother](person) [$40](amount) on [Monday](date)
    - transfer [£12.99](amount) to [Omar Haddad](person)
    - I'd like to pay [Sofia](person)
    - wire [two hundred dollars](amount)
    - give [Ben](person) back his [15 pounds](amount)
- intent: greet
  examples: |
    - hi there
    - good day
    - hello, assistant!
    - hey hey
    - evening
    - how are you doing?
