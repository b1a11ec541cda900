"""The words by which headers are known, in English, Spanish and Malay."""

# Each role's phrases, best first. Word order is free. A phrase that ends in "!" is too common to
# count inside a longer header. Phrases joined by "|" rank the same, so they can tie.
PHRASES = {
    "price": "price|precio|harga, rent|rental|alquiler|renta|sewa, amount!|importe!|sold!|asking!|cost!|value!",
    "bedrooms": "bedrooms|bedroom|beds|bed|bdrms|br!|dormitorios|bilik tidur|recamaras, "
    "habitaciones|hab!|habs!|rooms!|room!|bilik!|cuartos!",
    "extra_rooms": "extra rooms",
    "bathrooms": "bathrooms|bathroom|baths|bath|ba!|banos|bano|bilik air|bilik mandi, aseos|tandas|toilets",
    "parking": "parking|car park|car parks|car spaces|cars!|car!|aparcamiento|aparcamientos|"
    "estacionamientos|letak kereta|parkir, garage!|garages!|garaje!|garajes!|cochera!",
    "area": "living area|floor area|floor size|floor space|built up|building area|building size|"
    "constructed area|built area|living size|living space|living!|internal area|covered surface|"
    "superficie construida|area construida|keluasan binaan|keluasan lantai|luas lantai|luas binaan, "
    "area!|size!|surface!|superficie!|keluasan!|luas!|saiz!|metros!|tamano!|footage!|<unit>!, "
    "useful surface|usable area|superficie util|carpet area, surface|superficie",
    "land_area": "land area|land size|lot area|lot size|plot area|plot size|superficie parcela|"
    "superficie terreno|keluasan tanah|luas tanah|saiz tanah, land!|lot!|plot!|parcela!|terreno!",
    "latitude": "latitude|lattitude|latitud|lat",
    "longitude": "longitude|longtitude|longitud|lng|lon|long",
    "coordinates": "coordinates|coords|coordenadas|koordinat|lat lng|lat lon|lat long|"
    "latitude longitude|geo|gps|geolocation|geometry|location|position|ubicacion|lokasi",
    "property_type": "property type|prop type|home type|house type|tipo inmueble|tipo vivienda|"
    "tipo propiedad|jenis hartanah|jenis rumah, dwelling type|building type, type!|tipo!|jenis!|"
    "tipologia!, kind!, category!|categoria!|kategori!, ad typology!|typology!",
    "region": "region|negeri|wilayah, province|provincia, state!|estado!, county, comunidad!, "
    "council|borough, city|ciudad|bandar, municipality|municipio, district|distrito|daerah, "
    "town|poblacion, suburb, neighbourhood|neighborhood|barrio|kawasan, locality|localidad, "
    "zona!|area!|location!|ubicacion!|lokasi!, postcode|postal|zipcode|zip|poskod",
    "date": "date sold|sale date|sell date|fecha venta|tarikh jual|tarikh jualan, "
    "date!|fecha!|tarikh!|sold!, date listed|date posted|listed!|posted!|published|"
    "fecha publicacion|created, date|fecha|tarikh|period!",
    "address": "address|direccion|alamat|addr!, street!|calle!",
    "description": "description|desc|descripcion|keterangan|penerangan, remarks|summary!|details!",
    "furnishing": "furnishing|furnished|furniture|amueblado|perabot",
    "tenure": "tenure|tenencia|pegangan|hakmilik",
    "occupancy": "occupancy|ocupacion|penghunian",
    "unit_type": "unit type|tipo unidad|jenis unit",
    "listing_id": "listing id|ad id!|id anuncio|id iklan, property id|asset id, id!, "
    "reference!|ref!|referencia!|rujukan!|mls!|mls id",
    "label": "expert label, label!|etiqueta!|verdict!, fake|scam|scammer|fraud|fraudulent|fraude|palsu|falso",
    "area_unit": "area unit|area units|size unit|size units|unidad superficie|unit keluasan, unit!|units!|unidad!",
    "currency": "currency|moneda|divisa|mata wang",
}
# Words that change nothing in a header.
FILLER = (
    "num number no nr n of the in total count qty name code listing property home house is at on "
    "space spaces plazas de del la numero nombre codigo bilangan jumlah nama tempat approx"
)
# Words that make a header about something else: for any role, and then for one.
NEVER = (
    "agent agency seller advertiser broker owner user login email phone distance dist nearest "
    "median mean average avg per has school station previous prev original estimate estimated"
)
NEVER_FOR = {
    "price": "<unit> unit psf psm area parking garage type currency change drop reduction history "
    "index rank band date ratio tax fee flag qualifier frequency period included",
    "bedrooms": "size area <unit> type price",
    "bathrooms": "size area <unit> type half price",
    "parking": "price type area size <unit> included fee",
    "area": "price basement garage garden terrace balcony land lot plot unit type",
    "land_area": "price unit type",
    "region": "<unit> price population centre center",
    "date": "built construction birth construccion",
    "address": "ip mac web url",
    "label": "score probability reason risk",
}
# Only used to split headers that are written as one word.
OTHER_WORDS = "sale sell list unit flat ad operation"
# A "state" column of these holds the home's condition, not its region.
CONDITIONS = r"estado|reform|estrenar|nuev[oa]|good|renovat|^new$|^used$|excellent|poor|active|sold"
