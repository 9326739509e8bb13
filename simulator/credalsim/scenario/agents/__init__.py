"""Who deliberates: groups, their opinions, and who hears whom."""
