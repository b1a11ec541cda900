# The words that may touch a number. Any other word makes a cell unreadable.

# Unicode's CLDR, through Babel, gives each of these languages its multipliers, units of area,
# periods and month names. The lists below hold only what CLDR lacks, and win over it.
languages: en, es, ms, id, fr, de, it, pt, nl, pl, sv, da, tr, ru, vi, zh, ja

multipliers:
  {k: 1000, mil: 1000, l: 100000, lac: 100000, lacs: 100000, lakh: 100000, lakhs: 100000, m: 1000000, mm: 1000000,
   mn: 1000000, mill: 1000000, cr: 10000000, crore: 10000000, crores: 10000000, b: 1000000000, bn: 1000000000,
   arab: 1000000000, milyar: 1000000000, teur: 1000, keur: 1000, tkr: 1000, mkr: 1000000, tsd: 1000,
   tỉ: 1000000000}

# Where a currency gives a multiplier another sense: in rupiah, M is a miliar.
local_multipliers:
  Rp: {m: 1000000000}

# Each spelling, and the name that we show. CLDR adds the ISO codes and the signs.
currencies:
  {$: $, dollars: $, us$: USD, u$s: USD, u$d: USD, au$: AUD, s$: SGD, c$: CAD, €: €, eur: €, euro: €, euros: €,
   £: £, gbp: £, rm: RM, myr: RM, rp: Rp, idr: Rp, r$: R$, brl: R$, reais: R$, ₹: ₹, inr: ₹, rs: Rs, kr: kr, ¥: ¥,
   円: JPY, 元: CNY, zł: zł, pln: zł, kč: CZK, tl: TRY, ₺: TRY, ₦: NGN, ₱: PHP, ฿: THB, ₽: RUB, руб: RUB, đ: VND,
   r: ZAR, uf: UF, fr: CHF, dh: MAD, dhs: MAD, ksh: KES, "s/": PEN, pesos: $}

# A sign that several currencies share agrees with each of them.
shared_signs:
  $: USD, AUD, NZD, CAD, SGD, HKD, MXN, ARS, CLP, COP, TWD
  Rs: ₹, PKR, LKR, NPR
  kr: SEK, NOK, DKK, ISK
  ¥: JPY, CNY

# Square metres in each unit.
area_units:
  {sqm: 1, sq m: 1, sq mt: 1, sq mtr: 1, sq mts: 1, sq metre: 1, sq metres: 1, sq meter: 1, sq meters: 1,
   square metre: 1, square metres: 1, square m: 1, mt²: 1, mts²: 1, mq: 1, qm: 1, kvm: 1, кв м: 1, 平米: 1,
   sqft: 0.09290304, sq feet: 0.09290304, square ft: 0.09290304, sf: 0.09290304, sft: 0.09290304, sqf: 0.09290304,
   kps: 0.09290304, sqyd: 0.83612736, sqyrd: 0.83612736, sq yd: 0.83612736, sq yds: 0.83612736, sq yard: 0.83612736,
   sq yards: 0.83612736, gaj: 0.83612736, ac: 4046.8564224, acreage: 4046.8564224, cent: 40.468564224, cents: 40.468564224,
   guntha: 101.17141056, gunthas: 101.17141056, perch: 25.29285264, perches: 25.29285264, grounds: 222.967296,
   坪: 3.305785, marla: 20.903184, kanal: 418.06368}

# Units whose size depends on the place. A note says which size was taken.
varying_units: marla, kanal

# Lengths that people write for the square unit, or for the sides of a plot.
length_units: {m: 1, mt: 1, mts: 1, metros: 1, metres: 1, meters: 1, ft: 0.09290304, feet: 0.09290304, "'": 0.09290304,
  ’: 0.09290304}

# How often a year a rent is paid.
rent_periods:
  {pw: 52, p w: 52, p/w: 52, weekly: 52, semanal: 52, pcm: 12, pm: 12, p m: 12, p/m: 12, /mo: 12, per mo: 12, /m: 12,
   per calendar month: 12, monthly: 12, mensual: 12, mensuales: 12, mensal: 12, mensuel: 12, mensile: 12,
   monatlich: 12, mtl: 12, bulanan: 12, pa: 1, p a: 1, per annum: 1, yearly: 1, annually: 1, anual: 1, tahunan: 1,
   /night: 365, per night: 365, nightly: 365, daily: 365}
per_words: /, per, a, al, por, par, pro, ao, se, za, i, в
range_words: "-, –, —, ~, to, and, a, y, à, bis, até, hasta, hingga, sampai, tot, до"

# Words beside a number that leave it as it is.
number_filler: >-
  +, <, >, ±, ≈, approx, approximately, aprox, about, around, circa, ca, env, environ, over, above, under, up to, from,
  only, plus, or more, more, more than, total, of, de, di, da, en, in, desde, dari, sekitar, ab, etwa, dès,
  à partir de, mais de, más de, o más, ou mais, ou plus, от
price_filler: >-
  asking, guide, offers, offer, offers over, offers around, in excess of, in the region of, oiro, oieo, ono, neg, nego,
  negotiable, negociable, negociável, trattabile, trattabili, vb, vhb, fixed, firm, auction, sold, for, sale, private,
  priced at, starting at, starting, starts at, onwards, was, new, reduced, buyers, range, amv, freehold, leasehold,
  incl, including, inc, cc, hc, fai, hai, ttc, charges comprises, kalt, warm, zzgl, inkl, nk,
  k k, v o n, kosten koper, vrij op naam,
  all, top, mulai, venta, vente, venda, vendita
new_price_words: now, ahora, agora, maintenant, jetzt, ora, sekarang
not_price_words: >-
  %, off, discount, rebate, cashback, cash back, deposit, bond, save, fee, fees, de descuento, diskaun, diskon, psf,
  psm, pp, pppw, per person, condomínio, iptu, cicilan, dp
floor_labels: >-
  built up, built, super built up, super, carpet, covered, living, floor, building, internal, interior, gross, net,
  area, size, lb, construidos, construido, construida, útiles, útil, úteis, cubiertos, totales, const, superficie, surface,
  habitable, habitables, wohnfläche, fläche, wfl, commerciali, privativos, bangunan, luas, wonen
land_labels: >-
  land, land area, land size, lot, lot size, plot, plot area, parcela, terreno, solar, tanah, luas tanah, lt, terrain,
  grundstück, perceel

# What a count is a count of. `rooms` serve as bedrooms where a cell names no bedrooms.
count_words:
  bedrooms: >-
    bedroom, bedrooms, bedroomed, bed, beds, bd, bds, bdr, bdrm, bdrms, br, bhk, rk, dormitorio, dormitorios, dorm,
    dorms, recámara, recámaras, rec, bilik tidur, kamar tidur, kt, chambre, chambres, ch, chb, schlafzimmer, camera,
    camere, quarto, quartos, slaapkamer, slaapkamers, phòng ngủ, pn, 室, ldk, dk
  rooms: >-
    room, rooms, hab, habs, habitación, habitaciones, amb, ambientes, bilik, kamar, pièce, pièces, p, zimmer, zi,
    locale, locali, vani, kamer, kamers, pokój, pokoje, pokoi, rum, oda, phòng, комн, t, f
  bathrooms: >-
    bathroom, bathrooms, bath, baths, ba, shared bath, shared baths, private bath, private baths, full bath,
    full baths, baño, baños, aseo, aseos, bilik air, bilik mandi, tandas, kamar mandi, km, salle de bain, salles de bain,
    salles de bains, salle de bains, sdb, bad, bäder, badezimmer, bagno, bagni, banheiro, banheiros, casas de banho,
    badkamer, badkamers, wc, toilet, toilets, phòng
  parking: >-
    parking, parkings, parking space, parking spaces, car, cars, car park, car parks, carpark, carparks, space, spaces,
    covered, open, garage, garages, plaza, plazas, garaje, cochera, cocheras, estacionamiento, estacionamientos,
    place, places, stellplatz, stellplätze, posto auto, posti auto, vaga, vagas, mobil, carport, letak kereta, tempat letak kereta
studio_words: studio, estudio, bedsit, monolocale, monoambiente, kitnet, студия
number_words:
  {"no": 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, sin: 0, uno: 1, dos: 2, tres: 3, cuatro: 4, cinco: 5,
   seis: 6, tiada: 0, satu: 1, dua: 2, tiga: 3, empat: 4, lima: 5, enam: 6}

# Month names beyond CLDR's, each with its number, and the words that may stand beside a date.
months: {sept: 9, setiembre: 9}
date_filler: >-
  on, added, reduced, listed, posted, published, updated, sold, closed, since, at, of, st, nd, rd, th, er, de, del, el,
  le, am, vom, seit, il, em, publicado, actualizado, publié, diperbarui, tayang, г
