# Word lists for grouping terms into topics. Model-written. A topics file overrides it.

# Each line is one topic, named after its first term if reviewers use it. A lone term stays apart.
synonyms:
  - price, cost, value, pricey, price tag, price point, deal, bargain
  - screen, display, touchscreen, touch screen, lcd
  - screen protector
  - case, cover
  - update, upgrade
  - sound, audio, speaker, volume
  - wifi, wi fi, wireless, internet connection
  - connection, connectivity
  - apps, application, app store, appstore
  - operating system, os
  - charging, charger, charging port, power cord, power adapter, charging cable
  - customer service, customer support, tech support, technical support, support, customer care
  - quality, build quality, build, construction, workmanship
  - performance, speed
  - storage, memory, storage space
  - memory card, sd card, microsd, micro sd, sd slot, sd card slot
  - ease of use, use, usability
  - instructions, manual, user guide, documentation
  - ads, advertisements, advertising, adverts
  - setup, set up, installation
  - interface, ui, user interface
  - delivery, shipping, shipment
  - atmosphere, ambiance, ambience, vibe, decor
  - staff, employee, waiter, waitress, waitstaff, wait staff, hostess, bartender, receptionist
  - wait, waiting time, queue
  - taste, flavor, flavour
  - portion, serving size
  - bathroom, restroom, toilet
  - color, colour
  - 价格, 价钱, 价位, 售价, 性价比, 房价, 价
  - 物流, 快递, 配送, 送货, 发货, 送餐, 快递员, 配送员, 送货速度, 送餐速度
  - 服务, 服务态度, 态度, 服务员, 服务人员, 工作人员
  - 客服, 售后, 售后服务
  - 质量, 品质, 做工
  - 屏幕, 显示屏, 屏
  - 电池, 续航, 待机, 电量
  - 外观, 外形, 外型, 样子, 造型
  - 味道, 口味, 口感, 味
  - 分量, 份量, 量
  - 面料, 布料, 料子, 材质
  - 位置, 地理位置, 地段, 交通
  - 房间, 客房
  - 卫生间, 洗手间, 浴室, 厕所
  - 设施, 设备
  - 早餐, 早饭, 早点
  - 音质, 音效, 声音, 音量
  - 尺码, 尺寸, 大小

# Further synonyms where reviews speak of food. Elsewhere a server is a machine.
dining:
  - food, meal, dish, cuisine, entree
  - staff, server, host
  - wait, line
  - seating, seat, table
  - service, customer service

# "Battery life" is about the battery.
attributes:
  - quality, life, size, selection, list, choice, option, variety, range, level, speed, time
  - feature, function, experience, issue, problem, department, capability, support
  - 质量, 效果, 速度, 态度, 时间, 能力, 功能, 方面, 问题, 设计

# Terms that name the product as a whole, or no part of it.
general:
  - it, this, that, they, them, one, thing, everything, anything, something, nothing, stuff
  - product, item, unit, device, purchase, experience, place, spot, overall, problem, issue
  - works, job, time
  - 东西, 产品, 商品, 宝贝, 总体, 整体, 感觉, 这个, 它, 问题

# Stop words: a phrase does not end in one of these.
fillers:
  - mean, think, except, otherwise, however, though, although, maybe, guess, instead, honestly
  - cons, hate, why, how, where, who, because, nothing, anything, neither, nor
  - like, bad, worst, worse, terrible, horrible, awful, poor, sucks, unfortunately, sadly, sorry
  - disappointed, disappointing, disappointment, frustrating, annoying, problem, star, stars
  - 差, 很差, 太差, 差评, 不好, 失望, 垃圾, 真的, 真是, 什么, 怎么, 这么, 这样, 这种, 根本, 居然, 竟然
  - a, an, the, this, that, these, those, my, our, your, their, its, it, i, we, you, they, he, she
  - me, us, them, is, are, was, were, be, been, am, has, have, had, do, does, did, will, would
  - can, could, should, to, of, in, at, for, with, from, by, as, about, and, or, but, so, if, then
  - than, when, what, which, there, very, really, just, too, also, even, after, only, all, some
  - i'm, it's, i've, i'd, i'll, not, no, never, don't, doesn't, didn't, won't, can't, isn't
  - wasn't, wouldn't, couldn't, cannot, ever, get, got, such, any, more, much, pretty, quite
  - 的, 了, 是, 我, 也, 就, 都, 还, 很, 太, 在, 和, 这, 那, 啊, 吧, 呢, 有, 不, 没, 没有, 一个, 非常
